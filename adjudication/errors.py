class InputError(Exception):
    """Something that the user can put right. Each problem names its cause in plain words."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
