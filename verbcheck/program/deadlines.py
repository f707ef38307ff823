"""How long each wait may take. The runner and the C reproducers both wait this long."""

from __future__ import annotations

from verbcheck.language.expectations import is_errno
from verbcheck.language.model import Step
from verbcheck.trace import Device

#: Seconds. A verb that takes longer has hung.
HANG = 20
#: Seconds for anything that should happen at once.
PROMPT = 2
#: Seconds in which nothing must happen, where no retry timer says more.
QUIET = 0.1
#: Some devices ignore a QP's timeout, and retry by a timer of their own. These cost time only when a case fails.
HARDWARE_FLOOR, HARDWARE_RETRIES_FLOOR, GUEST_RETRIES_FLOOR = 10, 90, 10
#: Seconds for each packet on the link. A busy host relays slowly, and a loss has a whole window sent again.
_RELAYED = 0.04

_GIVING_UP = frozenset({"RETRY_EXC_ERR", "RNR_RETRY_EXC_ERR"})


class Deadlines:
    """Follows the QPs' timers as a case sets them."""

    def __init__(self, devices: dict[str, Device], patience: float, fabric: bool, link: bool) -> None:
        self._patience = patience
        self._fabric = fabric
        self._guest = devices["server"].disposable
        self._ack_delay = max(device.attr["local_ca_ack_delay"] for device in devices.values())
        self._timers: dict[str, dict[str, int]] = {}
        self._retries = 0.0
        self._link = link
        self._mtu: int = min(device.port["mtu"] for device in devices.values())
        #: The bytes of the latest posts, which a completion may have to wait behind, and whether one was waited for.
        self._backlog, self._waited = 0, False
        self._floor = 0 if self._guest else HARDWARE_FLOOR
        self.prompt = max(PROMPT, self._floor) * patience
        self.hang = HANG * patience

    def follow(self, step: Step) -> None:
        """Of a modify_qp. A quantity that only the run knows counts as the largest that is worth waiting for."""
        given = {
            name: value if type(value := step.args[name]) is int else most
            for name, most in (("timeout", 18), ("retry_cnt", 7), ("min_rnr_timer", 0))
            if name in step.args
        }
        if type(mtu := step.args.get("path_mtu")) is int:
            self._mtu = min(self._mtu, 128 << mtu)
        if given:
            self._timers.setdefault(step.args["qp"], {}).update(given)
            self._retries = 2 * max(map(self._retry_time, self._timers.values()))

    def post(self, size: int) -> None:
        self._backlog, self._waited = size + self._backlog * (not self._waited), False

    def _retry_time(self, timers: dict[str, int]) -> float:
        exponent = timers.get("timeout")
        if not exponent:
            return 0
        if not self._guest:
            # A device may round the timeout up to its own ACK delay, and then double it.
            exponent = max(exponent, self._ack_delay) + 1
        return float(4.096e-6 * 2 ** min(exponent, 22) * (timers.get("retry_cnt", 0) + 1))

    def event(self, expected: tuple[str, ...]) -> float:
        return QUIET if expected in (("silence",), ("any",)) else self.prompt

    def completion(self, expected: tuple[str, ...], size: int = 0) -> float:
        """Silence must outlast the retries."""
        self._waited = True
        if expected == ("silence",) or "any" in expected:
            return max(self._retries, QUIET) + (size / 2**20 if "any" in expected else 0)
        if not self._fabric and all(each == "WR_FLUSH_ERR" or is_errno(each) for each in expected):
            # A flush moves no data.
            return max(PROMPT / 4, self._floor) * self._patience + self._retries
        slow_rnr = any(not 0 < timers.get("min_rnr_timer", 1) < 26 for timers in self._timers.values())
        floor = self._floor
        if _GIVING_UP.intersection(expected) or "any_error" in expected:
            floor = GUEST_RETRIES_FLOOR if self._guest else HARDWARE_RETRIES_FLOOR
        moving = max(8 * size / 2**20, self._link * _RELAYED * (max(size, self._backlog) // self._mtu))
        return max(PROMPT + 5 * slow_rnr + moving, floor) * self._patience + self._retries
