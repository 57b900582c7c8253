"""Training a corrector. These modules import torch, so only the subprocess of a run loads them."""
