"""Serves a model with vLLM: its engine, its weights and the devices that it runs on."""
