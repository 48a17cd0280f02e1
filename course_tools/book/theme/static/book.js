// A figure that had to shrink can be shown at the size it was drawn for, and swiped across.
const addEnlargeButton = (image) => {
  const frame = image.parentElement;
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className: "enlarge", textContent: "Enlarge", hidden: true });
  button.addEventListener("click", () => {
    const enlarged = frame.classList.toggle("enlarged");
    button.textContent = enlarged ? "Fit to the page" : "Enlarge";
    frame.tabIndex = enlarged ? 0 : -1;
  });
  image.addEventListener("click", () => button.hidden || button.click());
  frame.after(button);
  new ResizeObserver(() => requestAnimationFrame(() => {
    const fits = frame.clientWidth >= 0.75 * (image.getAttribute("width") ?? image.naturalWidth);
    button.hidden = fits && !frame.classList.contains("enlarged");
  })).observe(frame);
};

// What the reader's browser keeps. Where storage is blocked or full, it lasts until the page is left.
const kept = {
  unsaved: new Map(),
  get(key) {
    if (this.unsaved.has(key)) return this.unsaved.get(key);
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  set(key, text) {
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, text);
    }
  },
};

// Runs before the page is painted, so that a dark page never flashes white.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const applyTheme = () => {
    root.dataset.theme = kept.get("theme") ?? (system.matches ? "dark" : "light");
    document.getElementById("dark")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  };
  applyTheme();
  system.addEventListener("change", applyTheme);

  const addCopyButton = (block) => {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "copy", textContent: "Copy" });
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(block.querySelector("pre").textContent.trimEnd());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    block.append(button);
  };

  // From disk, a browser shows a linked file and won't save it. So a script brings its text.
  const saveFromDisk = (event) => {
    event.preventDefault();
    const { href, pathname } = event.currentTarget;
    const script = Object.assign(document.createElement("script"), { src: `${href}.js` });
    script.addEventListener("load", () => {
      const file = new Blob([window.notebook], { type: "application/x-ipynb+json" });
      const download = decodeURIComponent(pathname.split("/").at(-1));
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
    });
    document.head.append(script);
  };

  const markCurrentSection = () => {
    const links = [...document.querySelectorAll(".outline a")];
    const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
    const current = links.findLast((link) => top(link) < innerHeight / 3);
    for (const link of links) link.classList.toggle("current", link === current);
  };

  // Unlike DOMContentLoaded, this does not wait for the widgets' scripts.
  document.addEventListener("readystatechange", () => {
    if (document.readyState !== "interactive") return;
    applyTheme();
    document.getElementById("dark").addEventListener("click", () => {
      kept.set("theme", root.dataset.theme === "dark" ? "light" : "dark");
      applyTheme();
    });
    // Browsers offer no clipboard to a page served over plain HTTP.
    if (navigator.clipboard) document.querySelectorAll(".highlight").forEach(addCopyButton);
    document.querySelectorAll(".output-figure > img").forEach(addEnlargeButton);
    if (location.protocol === "file:") {
      document.querySelector("a[download][href$='.ipynb']")?.addEventListener("click", saveFromDisk);
    }
    addEventListener("scroll", markCurrentSection, { passive: true });

    const contents = document.getElementById("contents");
    const here = contents.querySelector("[aria-current]");
    if (here) contents.scrollTop = here.offsetTop + 4 * here.offsetHeight - contents.clientHeight;
  });
}
