from arena.sdk import Bot, run


class Mine(Bot):
    def choose(self, view):
        view.note("Bartek's first")
        return view.legal[0]


run(Mine)
