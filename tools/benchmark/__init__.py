"""Speed and memory, side by side with the floor and with a peer: python -m tools.benchmark"""
