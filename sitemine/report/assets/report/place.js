// The view is all in the address, as `#view?name=value`. The place within it is in the history's state.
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

export const kept = () => history.state ?? {};
export const keep = (changed) => history.replaceState({ ...kept(), ...changed }, "");

// A `details` that Back and reload leave as it was.
export function foldable(details, key) {
  details.open = kept().folds?.[key] === true || (kept().folds?.[key] !== false && details.open);
  let isOpen = details.open;
  details.addEventListener("toggle", () => {
    if (details.open === isOpen || !details.isConnected) return;
    keep({ folds: { ...kept().folds, [key]: isOpen = details.open } });
  });
  return details;
}
