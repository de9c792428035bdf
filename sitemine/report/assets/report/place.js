// The reader's place is all in the address, as `#view?name=value`.
export function here() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, values: new URLSearchParams(query.join("?")) };
}

export const valueOf = (name) => here().values.get(name) ?? "";

export function address(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value !== ""));
  return query.size ? `#${view}?${query}` : `#${view}`;
}

// Filtering a view is no step for Back to undo.
export function remember(changed) {
  const { view, values } = here();
  history.replaceState(
    history.state,
    "",
    address(view, { ...Object.fromEntries(values), ...changed }),
  );
}
