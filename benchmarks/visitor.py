"""A visitor without a browser, who speaks Streamlit's protocol to a server on this machine."""

from time import perf_counter, sleep
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

_TIMEOUT = 300
_WIDGETS = ("slider", "number_input", "file_uploader")


class Visitor:
    """Each action gives the seconds until its page is drawn, with no job left running."""

    def __init__(self, address: str) -> None:
        self._address, stream = address, address.replace("http", "ws") + "/_stcore/stream"
        options: dict[str, Any] = {"subprotocols": ["streamlit"], "max_size": None, "proxy": None}
        self._connection = connect(stream, ping_interval=None, **options).__enter__()
        self._page = self._page_hash = self._link = self._session = ""
        self._polls: dict[str, tuple[float, float]] = {}  # by fragment: when it is due, how often
        self.widgets: dict[str, dict[str, Any]] = {kind: {} for kind in _WIDGETS}  # then by key
        self.first_drawn = 0.0  # seconds until the latest action's page first stood whole
        self.faults: list[str] = []

    def open(self, page: str) -> float:
        self._page, self._page_hash = page, ""
        return self._answer(self._request())

    def slide(self, key: str, value: float) -> float:
        request, slider = self._request(), self.widgets["slider"][key]
        state = request.rerun_script.widget_states.widgets.add(id=slider.id)
        if slider.options:
            state.string_array_value.data.append(slider.options[int(value)])
        else:
            state.double_array_value.data.append(value)
        return self._answer(request)

    def type(self, key: str, value: int) -> float:
        request, box = self._request(), self.widgets["number_input"][key]
        request.rerun_script.widget_states.widgets.add(id=box.id, double_value=value)
        return self._answer(request)

    def upload(self, name: str, content: bytes) -> float:
        """Give a file to the page's first upload box."""
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self._address}/_stcore/health").cookies["_streamlit_xsrf"]
            place = f"{self._address}/_stcore/upload_file/{self._session}/table"
            files = {"file": (name, content)}
            http.put(place, files=files, headers={"X-Xsrftoken": str(token)}).raise_for_status()
        request, box = self._request(), next(iter(self.widgets["file_uploader"].values()))
        state = request.rerun_script.widget_states.widgets.add(id=box.id)
        state.file_uploader_state_value.uploaded_file_info.add(file_id="table", name=name)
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
        self.first_drawn = perf_counter() - start
        while self._polls:
            if perf_counter() - start > _TIMEOUT:
                self.faults.append(f"No answer on {self._page}")
                break
            fragment = min(self._polls, key=self._polls.__getitem__)
            due, interval = self._polls[fragment]
            sleep(max(0, due - perf_counter()))
            self._polls[fragment] = perf_counter() + interval, interval
            request = self._request()
            request.rerun_script.fragment_id, request.rerun_script.is_auto_rerun = fragment, True
            self._exchange(request)
        return perf_counter() - start

    def _exchange(self, request: BackMsg) -> None:
        self._connection.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self._connection.recv(_TIMEOUT, decode=False))
            match message.WhichOneof("type"):
                case "new_session":
                    self._session = message.new_session.initialize.session_id
                case "navigation":  # the whole page is being drawn
                    self._polls, self.widgets = {}, {kind: {} for kind in _WIDGETS}
                    self._page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self._link = message.page_info_changed.query_string
                case "auto_rerun" if (interval := message.auto_rerun.interval) < _TIMEOUT:
                    timer = perf_counter() + interval, interval
                    self._polls.setdefault(message.auto_rerun.fragment_id, timer)
                case "stop_auto_rerun":
                    for fragment in message.stop_auto_rerun.fragment_ids:
                        self._polls.pop(fragment, None)
                case "delta":
                    self._read(message.delta.new_element)
                case "script_finished":
                    if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        return

    def _read(self, element: Any) -> None:
        match element.WhichOneof("type"):
            case kind if kind in _WIDGETS:
                widget = getattr(element, kind)
                self.widgets[kind][widget.id.split("-", 2)[2]] = widget
            case "exception":
                self.faults.append(element.exception.message)
            case "alert" if element.alert.format == element.alert.ERROR:
                self.faults.append(element.alert.body)
