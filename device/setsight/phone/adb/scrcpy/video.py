"""Decodes the video, and dates each frame on this computer's clock."""

import time
from collections import deque
from collections.abc import Iterable, Iterator

import av
from av.codec.context import Flags

from setsight.phone.adb.faults import ScrcpyError
from setsight.phone.adb.scrcpy.protocol import Packet

# Two crystals drift apart by about a millisecond in this time.
_WINDOW_SECONDS = 20


class FrameClock:
    """Gives the time at which a frame would have arrived with the least delay seen lately."""

    def __init__(self) -> None:
        self._least: deque[tuple[float, float]] = deque()
        """PTS and delay of each frame that no later one has beaten, so the least delay comes first."""

    def date(self, packet: Packet, arrival: float) -> float:
        least, delay = self._least, arrival - packet.pts
        if packet.restarted:
            least.clear()
        while least and least[-1][1] >= delay:
            least.pop()
        least.append((packet.pts, delay))
        # The window slides on the phone's clock, so that a long stall cannot empty it.
        while least[0][0] < packet.pts - _WINDOW_SECONDS:
            least.popleft()
        return packet.pts + least[0][1]


def decode(packets: Iterable[Packet]) -> Iterator[tuple[av.VideoFrame, float]]:
    decoder, clock = av.CodecContext.create("h264", "r"), FrameClock()
    # More threads, or a parser, would each hold a frame back.
    decoder.flags |= Flags.low_delay
    decoder.thread_count = 1
    for packet in packets:
        dated = clock.date(packet, time.monotonic())
        try:
            frames = decoder.decode(av.Packet(packet.data))
        except av.FFmpegError as error:
            raise ScrcpyError("scrcpy-server's video is garbled") from error
        for frame in frames:
            if frame.is_corrupt:  # The frames after it would be wrong too, and not say so.
                raise ScrcpyError("scrcpy-server's video is garbled")
            yield frame, dated
