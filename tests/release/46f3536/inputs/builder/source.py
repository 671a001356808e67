from arena.sdk import Bot, run


class First(Bot):
    def choose(self, view):
        return view.legal[0]


run(First)
