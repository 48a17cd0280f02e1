// ipywidgets 8's slider would take any touch as its own, even one that is only scrolling the page,
// and 7's knows only the mouse. So a slider hears of no touch, and a finger that moves sideways is
// passed on as a mouse. A tap arrives as a click.
function shareTouchesWithPage(root) {
  const sliderAt = (target) => target.closest(".slider-container");
  root.addEventListener("touchstart", (event) => {
    if (sliderAt(event.target)) event.stopPropagation();
  }, { capture: true, passive: true });

  root.addEventListener("pointerdown", (down) => {
    const slider = down.pointerType !== "mouse" && down.isPrimary && sliderAt(down.target);
    if (!slider) return;
    const handle = slider.querySelector(".noUi-handle, .ui-slider-handle"); // in 8, and in 7
    const asMouse = (type, { clientX, clientY }) => handle.dispatchEvent(
      new MouseEvent(type, { clientX, clientY, buttons: 1, bubbles: true, cancelable: true }),
    );
    let dragging = false;
    slider.onpointermove = (move) => {
      if (!dragging) {
        const [across, along] = [move.clientX - down.clientX, move.clientY - down.clientY].map(Math.abs);
        if (across <= Math.max(along, 4)) return;
        dragging = true;
        asMouse("mousedown", down);
      }
      asMouse("mousemove", move);
    };
    slider.onpointerup = slider.onpointercancel = (up) => {
      if (dragging) asMouse("mouseup", up);
      slider.onpointermove = slider.onpointerup = slider.onpointercancel = null;
    };
  });
}
