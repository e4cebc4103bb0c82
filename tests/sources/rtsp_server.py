"""GStreamer's RTSP server, as a program for the system's Python: `python3 rtsp_server.py PORT FPS`.

It sends H.264 over TCP on loopback. Each frame shows the time at which it was made, as black and white bars.
"""

import sys
import time

BARS, BAR_WIDTH, HEIGHT = 32, 16, 64
NOT_INSTALLED = "not installed"
_ELEMENTS = ("appsrc", "videoconvert", "x264enc", "rtph264pay")


def clock_picture():
    """Hundredths of a second on the monotonic clock, which all processes share. The lowest bit is on the left."""
    now = round(100 * time.monotonic())
    return b"".join(bytes([255 * (now >> bit & 1)]) * BAR_WIDTH for bit in range(BARS)) * HEIGHT


def time_shown(pixels):
    return sum(int(pixels[HEIGHT // 2, bit * BAR_WIDTH + BAR_WIDTH // 2, 1] > 127) << bit for bit in range(BARS)) / 100


def gstreamer_starts():
    try:
        import gi

        for library in ("Gst", "GstRtsp", "GstRtspServer"):
            gi.require_version(library, "1.0")
    except (ImportError, ValueError):
        return False
    from gi.repository import Gst

    Gst.init(None)
    return all(map(Gst.ElementFactory.find, _ELEMENTS))


def serve(port, fps):
    from gi.repository import GLib, Gst, GstRtsp, GstRtspServer

    def film(factory, media):
        camera = media.get_element().get_by_name("camera")
        GLib.timeout_add(1000 // int(fps), push, camera)

    def push(camera):
        camera.emit("push-buffer", Gst.Buffer.new_wrapped(clock_picture()))
        return True

    factory = GstRtspServer.RTSPMediaFactory(protocols=GstRtsp.RTSPLowerTrans.TCP)
    factory.set_launch(
        "( appsrc name=camera is-live=true do-timestamp=true format=time "
        f"caps=video/x-raw,format=GRAY8,width={BARS * BAR_WIDTH},height={HEIGHT},framerate={fps}/1 "
        "! videoconvert ! video/x-raw,format=I420 "
        "! x264enc speed-preset=superfast threads=1 sync-lookahead=0 rc-lookahead=0 mb-tree=false "
        "key-int-max=10 "
        "! rtph264pay name=pay0 config-interval=-1 )"
    )
    factory.connect("media-configure", film)
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
    server.get_mount_points().add_factory("/table", factory)
    if not server.attach():
        sys.exit(f"cannot listen on port {port}")
    print(server.get_bound_port(), flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    if gstreamer_starts():
        serve(*sys.argv[1:])
    else:
        print(NOT_INSTALLED)
