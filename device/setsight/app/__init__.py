"""Wires the parts together into what the commands run: the appliance, the demo, play and doctor."""
