// What part of the world the maps show. They share it, so that they can be compared.

export class Camera {
  x = 0;
  y = 0;
  zoom = 1; // Pixels for each of the game's units.
  fitted = true; // It keeps all in view, until somebody moves it.
  following = false;
  moved = true;

  fit([left, top, right, bottom], width, height) {
    this.zoom = Math.max(Math.min((width - 20) / (right - left), (height - 56) / (bottom - top)), 1e-9);
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2 - 5 / this.zoom;
  }

  pan(dx, dy) {
    this.x += dx / this.zoom;
    this.y += dy / this.zoom;
    this.fitted = this.following = false;
    this.moved = true;
  }

  /** The point so many pixels from the centre stays where it is. */
  scale(factor, dx = 0, dy = 0) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1e-9), 1e4);
    this.x += dx / this.zoom - dx / zoom;
    this.y += dy / this.zoom - dy / zoom;
    this.zoom = zoom;
    this.fitted = false;
    this.moved = true;
  }

  /** Dragging pans, and the wheel or a pinch zooms. `clicked` gets a point of the canvas. */
  steerBy(canvas, clicked) {
    const pointers = new Map();
    let travelled = 0;
    const fromCentre = (event) => [event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2];
    canvas.onpointerdown = (event) => {
      travelled = pointers.size ? Infinity : 0;
      pointers.set(event.pointerId, fromCentre(event));
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const [was, now] = [pointers.get(event.pointerId), fromCentre(event)];
      if (!was) return;
      const other = [...pointers.values()].find((each) => each !== was);
      const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
      travelled += apart(was, now);
      if (other) this.scale((apart(now, other) || 1) / (apart(was, other) || 1), other[0], other[1]);
      else if (travelled > 5) this.pan(was[0] - now[0], was[1] - now[1]);
      pointers.set(event.pointerId, now);
    };
    canvas.onpointerup = (event) => {
      if (pointers.delete(event.pointerId) && travelled <= 5 && event.button === 0) clicked(event.offsetX, event.offsetY);
    };
    canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    const wheel = (event) => {
      event.preventDefault();
      this.scale(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), ...fromCentre(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }
}
