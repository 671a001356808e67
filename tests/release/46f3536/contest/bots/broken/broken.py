raise SystemExit("this bot never starts")
