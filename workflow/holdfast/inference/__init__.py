"""Asks a model: a transport makes one attempt, the policy decides what follows, and the store keeps the reply."""
