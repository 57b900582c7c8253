"""Where aligned lines are kept in the store."""


def training_key(ground_truth: str) -> str:
    return f"ground-truth/{ground_truth}/training.safetensors"


def held_out_key(ground_truth: str) -> str:
    return f"ground-truth/{ground_truth}/held-out.safetensors"
