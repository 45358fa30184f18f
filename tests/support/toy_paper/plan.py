from fastmapping.papers import Figure, Paper, Section


class Settings(Section):
    tosses: int = 10_000


class Plan(Paper):
    title = "Tossing a coin"

    @classmethod
    def settings_class(cls, given):
        return Settings

    def figures(self):
        inputs = {"measures": self.measures}
        return [Figure("heads", "coin", "toy_paper.jobs:draw_heads", inputs, source="models")]
