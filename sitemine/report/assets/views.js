"use strict";

// Shows one view at a time, by the address's fragment, and lends the others a few helpers.
const report = (() => {
  const tabs = [...document.querySelectorAll(".tabs a")];
  const whenShown = new Map();

  function show() {
    const tab = tabs.find((link) => link.hash === location.hash) ?? tabs[0];
    for (const link of tabs) {
      document.getElementById(`view-${link.hash.slice(1)}`).classList.toggle("shown", link === tab);
      if (link === tab) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }
    tab.scrollIntoView({ block: "nearest", inline: "center" });
    const name = tab.hash.slice(1);
    // A link that has just been hidden would leave the keyboard nowhere.
    if (document.activeElement.closest(".view:not(.shown)")) {
      document.getElementById(`title-${name}`).focus();
    }
    whenShown.get(name)?.();
    whenShown.delete(name);
  }

  addEventListener("hashchange", show);
  addEventListener("DOMContentLoaded", show);

  return {
    // Views are drawn when first asked for, so that a large report opens at once.
    onFirstShow: (name, draw) => whenShown.set(name, draw),
    data: (name) => JSON.parse(document.getElementById(`data-${name}`).textContent),
    pages: (count) => `${count.toLocaleString("en")} ${count === 1 ? "page" : "pages"}`,
    element(tag, properties, ...children) {
      const made = Object.assign(document.createElement(tag), properties);
      made.append(...children);
      return made;
    },
  };
})();
