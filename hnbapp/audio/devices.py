"""The microphones that PortAudio knows, each listed once."""

from dataclasses import dataclass
from typing import Any

from hnbapp.errors import MachineError

NOT_STARTED = "The computer's sound system did not start. Press Rescan to try again, or restart the computer."
_MME_NAME_LENGTH = 31


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    rate: float
    channels: int
    is_default: bool
    is_wasapi: bool
    """WASAPI, the newer of Windows' sound interfaces, can give raw sound, but never reports lost sound."""
    spare: "Device | None" = None
    """The same microphone through MME, the older of Windows' sound interfaces."""


def input_devices(sounddevice: Any) -> list[Device]:
    """The default first. Windows lists each microphone once for each of its sound interfaces."""
    try:
        inputs = [device for device in sounddevice.query_devices() if device["max_input_channels"] > 0]
        default, apis = sounddevice.default.device[0], sounddevice.query_hostapis()
    except sounddevice.PortAudioError as error:
        raise MachineError(NOT_STARTED) from error

    def device(entry: dict[str, Any], spare: Device | None = None) -> Device:
        return Device(
            entry["index"],
            entry["name"],
            entry["default_samplerate"],
            entry["max_input_channels"],
            is_default=entry["index"] == default,
            is_wasapi="WASAPI" in apis[entry["hostapi"]]["name"],
            spare=spare,
        )

    spares: dict[str, Device] = {}
    # WASAPI gives whole names, where MME cuts them short.
    for index, api in enumerate(apis):
        if "WASAPI" in api["name"] and api["default_input_device"] >= 0:
            spares = {d["name"].strip(): device(d) for d in inputs if apis[d["hostapi"]]["name"] == "MME"}
            inputs, default = [d for d in inputs if d["hostapi"] == index], api["default_input_device"]
    devices = [device(entry, spares.get(entry["name"][:_MME_NAME_LENGTH].strip())) for entry in inputs]
    return sorted(devices, key=lambda each: not each.is_default)
