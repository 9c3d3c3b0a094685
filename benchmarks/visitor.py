"""A visitor without a browser, who speaks Streamlit's protocol to a server on this machine."""

from time import perf_counter, sleep
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

_TIMEOUT = 120


class Visitor:
    def __init__(self, address: str) -> None:
        stream = address.replace("http", "ws") + "/_stcore/stream"
        options: dict[str, Any] = {"subprotocols": ["streamlit"], "max_size": None, "proxy": None}
        self._connection = connect(stream, open_timeout=_TIMEOUT, **options).__enter__()
        self._page = self._page_hash = self._link = ""
        self._poll: Any = None
        self.sliders: dict[str, Any] = {}  # by key
        self.faults: list[str] = []

    def open(self, page: str) -> float:
        self._page, self._page_hash = page, ""
        return self._answer(self._request())

    def slide(self, key: str, value: float) -> float:
        """Move a slider. The answer is the page with its retrained result."""
        request, slider = self._request(), self.sliders[key]
        state = request.rerun_script.widget_states.widgets.add(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(slider.options[int(value)])
        else:
            state.double_array_value.data.append(value)
        return self._answer(request)

    def leave(self) -> None:
        self._connection.close()

    def _request(self) -> BackMsg:
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.page_script_hash = self._page_hash
        request.rerun_script.query_string = self._link
        return request

    def _answer(self, request: BackMsg) -> float:
        start = perf_counter()
        self._exchange(request)
        while self._poll and perf_counter() - start < _TIMEOUT:  # a job is still running
            sleep(self._poll.interval)
            request = self._request()
            request.rerun_script.fragment_id = self._poll.fragment_id
            request.rerun_script.is_auto_rerun = True
            self._exchange(request)
        return perf_counter() - start

    def _exchange(self, request: BackMsg) -> None:
        self._connection.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self._connection.recv(_TIMEOUT, decode=False))
            match message.WhichOneof("type"):
                case "navigation":  # the whole page is being drawn
                    self._poll, self.sliders = None, {}
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self._link = message.page_info_changed.query_string
                case "auto_rerun" if message.auto_rerun.interval < _TIMEOUT:
                    self._poll = message.auto_rerun
                case "delta":
                    self._read(message.delta.new_element)
                case "script_finished":
                    if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        return

    def _read(self, element: Any) -> None:
        match element.WhichOneof("type"):
            case "slider":
                self.sliders[element.slider.id.split("-", 2)[2]] = element.slider
            case "exception":
                self.faults.append(element.exception.message)
            case "alert" if element.alert.format == element.alert.ERROR:
                self.faults.append(element.alert.body)
