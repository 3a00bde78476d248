// Says what is wrong when the page's own code cannot: it never started, or it has crashed.

/** The smallest module that has a SIMD instruction. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

/** @param {unknown} error */
function explain(error) {
  const hasStarted = !document.querySelector(".boot");
  const hasSimd = window.WebAssembly?.validate(new Uint8Array(SIMD_PROBE));
  if (document.querySelector(".fatal") || (hasStarted && !(error instanceof WebAssembly.RuntimeError))) return;
  const notice = Object.assign(document.createElement("p"), { className: "refusal fatal" });
  notice.setAttribute("role", "alert");
  if (hasStarted) notice.textContent = "Kindling has crashed. Reload the page: the address holds your settings.";
  else if (hasSimd) notice.textContent = "Kindling did not load. Check the connection, then reload the page.";
  else {
    notice.textContent =
      "This browser has no WebAssembly with SIMD, which Kindling needs. Use Chrome 123, Firefox 120, Safari 17.5 or newer.";
  }
  document.querySelector(".boot")?.remove();
  document.body.append(notice);
}

addEventListener("error", (event) => explain(event.error));
addEventListener("unhandledrejection", (event) => explain(event.reason));
