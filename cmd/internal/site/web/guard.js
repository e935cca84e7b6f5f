// Says why a page cannot start. This is no module, since a browser runs none in a page that is opened from disk.
{
  /** @param {string} reason */
  const cannotStart = (reason) => {
    const alert = /** @type {HTMLElement} */ (document.querySelector(".cannot-start"));
    alert.textContent = reason;
    alert.hidden = false;
    document.querySelector("main")?.setAttribute("hidden", "");
  };
  if (location.protocol === "file:") {
    cannotStart("This page needs a web server: a browser will not run the simulator from a file. "
      + "Run “python3 -m http.server” in this folder, and open http://localhost:8000/.");
  } else {
    // A script that fails to load tells only those who capture its event.
    addEventListener("error", ({ target }) => {
      if (target instanceof HTMLScriptElement) cannotStart("A part of this page did not arrive. Check the connection, and load it again.");
    }, true);
  }
}
