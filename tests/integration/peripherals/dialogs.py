"""Answering the config and options flows."""

from custom_components.occupancy_ml.const import DOMAIN


class Dialogs:
    def __init__(self, rig):
        self.hass = rig.hass

    async def add(self, kind, *answers):
        self._flows = self.hass.config_entries.flow
        self.step = await self._flows.async_init(DOMAIN, context={"source": "user"})
        return await self.answer({"next_step_id": kind}, *answers)

    async def configure(self, entry, *answers):
        self._flows = self.hass.config_entries.options
        self.step = await self._flows.async_init(entry.entry_id)
        return await self.answer(*answers)

    async def take_up(self, *answers):
        """Answer the one flow that started by itself."""
        self._flows = self.hass.config_entries.flow
        [self.step] = self._flows.async_progress_by_handler(DOMAIN)
        return await self.answer(*answers)

    async def answer(self, *answers):
        for answer in answers:
            self.step = await self._flows.async_configure(self.step["flow_id"], answer)
        await self.hass.async_block_till_done()
        return self.step
