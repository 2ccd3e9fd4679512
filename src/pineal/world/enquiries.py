"""The questions that minds ask about routes. The answer to one that needs a long search comes some steps later."""

from pineal.contract.errors import ActionFailed
from pineal.protocol.deliveries import Ending
from pineal.protocol.requests import FindRoute
from pineal.world.routes import Planning, find_route
from pineal.world.traffic import Traffic
from pineal.world.view import View


class Enquiries:
    """No save holds them: after a load, the plan that asked starts again."""

    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._open: list[tuple[View, FindRoute, Planning]] = []

    def take(self, view: View, request: FindRoute) -> None:
        self._advance(view, request, find_route(self._traffic, view, request))

    def step(self) -> None:
        waiting, self._open = self._open, []
        for view, request, planning in waiting:
            if view.body.gone:
                planning.close()
            else:
                self._advance(view, request, planning)

    def start_again(self) -> None:
        """The level has changed."""
        for index, (view, request, planning) in enumerate(self._open):
            planning.close()
            self._open[index] = view, request, find_route(self._traffic, view, request)

    def _advance(self, view: View, request: FindRoute, planning: Planning) -> None:
        try:
            next(planning)
        except StopIteration as stop:
            view.end(Ending(request.number, "succeeded", value=stop.value))
        except ActionFailed as failure:
            view.end(Ending(request.number, "refused", failure.code, failure.reason, about=failure.about))
        else:
            self._open.append((view, request, planning))
