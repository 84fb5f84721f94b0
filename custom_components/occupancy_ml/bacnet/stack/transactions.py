"""bacpypes3's transactions, with limits, and with an answer to every request."""

from collections.abc import Container
from types import SimpleNamespace
from typing import Any

from bacpypes3.apdu import (
    AbortPDU,
    AbortReason,
    ComplexAckPDU,
    ConfirmedRequestPDU,
    ReadPropertyRequest,
    RejectPDU,
    RejectReason,
)
from bacpypes3.app import DeviceInfoCache
from bacpypes3.appservice import ABORTED, SEGMENTED_RESPONSE, ApplicationServiceAccessPoint
from bacpypes3.basetypes import Segmentation
from bacpypes3.pdu import PDU

from .. import timing

LONGEST_APDU = 1476
SEGMENT_TIMEOUT_MS = 2000
# Requests are answered or detached at once, so only segmented answers stay open.
MOST_OPEN_ANSWERS = 32
# bacpypes3 loses its place once the sequence number wraps.
MOST_SEGMENTS = 255
_HEADER, _SEGMENT_HEADER = 3, 5
_SEGMENTED = 0x08


class Transactions(ApplicationServiceAccessPoint):  # type: ignore[misc]
    """Sends segmented answers, and takes nothing segmented, which bounds its memory."""

    def __init__(self, services: Container[int]) -> None:
        limits = SimpleNamespace(
            apduSegmentTimeout=SEGMENT_TIMEOUT_MS,
            apduTimeout=int(1000 * timing.ANSWER_WITHIN_S),
            maxApduLengthAccepted=LONGEST_APDU,
            numberOfApduRetries=timing.RETRIES,
            segmentationSupported=Segmentation.segmentedTransmit,
        )
        super().__init__(limits, DeviceInfoCache())
        self._services = services

    def forget(self, request: Any) -> None:
        """Stop repeating a request, so that a late write cannot follow a relinquish."""
        for transaction in self.clientTransactions:
            if (transaction.invokeID, transaction.pdu_address) == (
                request.apduInvokeID,
                request.pduDestination,
            ):
                transaction.set_state(ABORTED)
                return

    def detach(self) -> None:
        """Close the request that is being served, so that its answer can be sent later."""
        self.serverTransactions[-1].set_state(ABORTED)

    def close(self) -> None:
        """Stop every timer."""
        for transaction in (*self.clientTransactions, *self.serverTransactions):
            transaction.stop_timer()

    async def confirmation(self, pdu: PDU) -> None:
        """Take an APDU from the network."""
        head = bytes(pdu.pduData[:4])
        if head[0] >> 4 != ConfirmedRequestPDU.pduType:
            await super().confirmation(pdu)
            return
        invoke_id, sender = head[2], pdu.pduSource
        refusal: Any = None
        if head[0] & _SEGMENTED:
            refusal = AbortPDU(True, invoke_id, AbortReason.segmentationNotSupported)
        elif head[3] not in self._services:
            # Every device serves reads, so without them ours is still starting. A client takes a
            # reject as final, but repeats a request that got no answer.
            if ReadPropertyRequest.service_choice in self._services:
                refusal = RejectPDU(invoke_id, RejectReason.unrecognizedService)
        elif not await self._serve(pdu):
            refusal = RejectPDU(invoke_id, RejectReason.invalidTag)
        if refusal is not None:
            refusal.pduDestination = sender
            await self.request(refusal)

    async def _serve(self, pdu: PDU) -> bool:
        """Return whether a request was answered. bacpypes3 is silent if it cannot decode one."""
        answered = True
        try:
            await super().confirmation(pdu)
        finally:
            for transaction in list(self.serverTransactions):
                if transaction.state != SEGMENTED_RESPONSE:
                    transaction.set_state(ABORTED)
                    answered = False
                # Without a window, it cannot repeat a first segment that was lost.
                transaction.actualWindowSize = transaction.actualWindowSize or 1
        if len(self.serverTransactions) > MOST_OPEN_ANSWERS:
            self.serverTransactions[0].set_state(ABORTED)
        return answered

    async def sap_confirmation(self, apdu: Any) -> None:
        """Send an answer. bacpypes3 would fill the client's buffer, and add the header on top."""
        if isinstance(apdu, ComplexAckPDU) and self.serverTransactions:
            transaction = self.serverTransactions[-1]
            fits = len(apdu.pduData) + _HEADER <= transaction.maxApduLengthAccepted
            transaction.maxApduLengthAccepted -= _HEADER if fits else _SEGMENT_HEADER
            transaction.maxSegmentsAccepted = transaction.maxSegmentsAccepted or MOST_SEGMENTS
        await super().sap_confirmation(apdu)
