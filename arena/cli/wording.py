"""The words for each thing that long work reports."""

import socket
from collections.abc import Sequence

from arena import progress
from arena.protocol.listener import is_loopback
from arena.system.current import SYSTEM
from arena.text import count, duration, indent


def in_words(event: progress.Progress) -> str:
    match event:
        case progress.SandboxTurnedOn(handed_in):
            others = f" and {len(handed_in) - 1:,} more" if len(handed_in) > 1 else ""
            return f"Using the sandbox, since this is handed-in code: {handed_in[0]}{others}."
        case progress.WritingFeedback(sheet, done, total):
            ready = "" if done else f"{sheet} is ready. "
            return f"{ready}Writing folder {done + 1:,} of {total:,}"
        case progress.Building(bot):
            return f"Preparing {bot}"
        case progress.BuiltAgain(bot):
            return (
                f"Warning: {bot} does not play the build that the ladder checked, but a later one, "
                "which could have fetched newer code."
            )
        case progress.Shipping(workers):
            return f"Shipping the bots to {count(workers, 'worker')}"
        case progress.StartingBots(bots):
            return f"Starting {count(bots, 'bot')}"
        case progress.BotSkipped(bot, reason, details):
            return f"Skipped: {bot} {reason}\n{indent(details)}"
        case progress.FileChanged(bot, path):
            return f"Warning: {path}, which {bot} runs, has changed since the start."
        case progress.SampleChanged(sample):
            return f"Warning: the sample bot {sample} has changed since the start."
        case progress.PlayBegins():
            return (
                f"{event.name}: {count(event.bots, 'bot')}, {event.summary}\n"
                f"Results go to {event.folder}\n"
                f"The seed's SHA-256 is {event.seed_hash}"
            )
        case progress.TooManyTables(tables, balanced):
            return f'Warning: each round has {tables:,} tables. With schedule = "balanced" it would have {balanced}.'
        case progress.GuessableSeed():
            return "Warning: the seed may be guessable, and a bot that guesses it knows every card. Leave it unset."
        case progress.DuplicateDealsInSandbox():
            return (
                'Warning: with deals = "duplicate", an entry can pass cards between its own processes, even in the '
                "sandbox, and so learn hidden hands. Among strangers, use fresh deals."
            )
        case progress.Forfeited(bot, match_id, kind, detail):
            return f"{bot} forfeits {match_id} ({kind}): it {detail}."
        case progress.LostItsState(bot):
            return (
                f"{bot} overran its time and was restarted. That cost it no match, but it lost all that it kept in "
                "memory, so it may play differently. Further such restarts are only in its log."
            )
        case progress.AwaitingDebugger(variables, command, directory):
            settings = "\n".join(f"{name}={value}" for name, value in variables.items())
            return (
                f"Waiting for you to start `{SYSTEM.join_command(command)}` in {directory}, with:\n{indent(settings)}"
            )
        case progress.BotWithdrawn(bot, reason, output):
            return f"{bot} is withdrawn and forfeits the rest of its matches: it {reason}.\n{indent(output)}".rstrip()
        case progress.RefereeDied(matches_left):
            return f"A referee died; the {matches_left:,} matches that it had left are played again."
        case progress.LadderBegins(name, summary):
            return f"{name}: {summary}"
        case progress.UploadChecked(name, accepted, outcome):
            return f"An upload by {name}: {outcome}." if accepted else f"An upload by {name} is rejected: {outcome}."
        case progress.CheckFailed(name, files, output):
            warning = f"Warning: an upload by {name} could not be checked. It waits in {files} for another try."
            return f"{warning}\n{indent(output)}".rstrip()
        case progress.VersionOutOfPlay(label, reason, output):
            return f"{label} is withdrawn, and forfeits nothing: it {reason}.\n{indent(output)}".rstrip()
        case progress.VersionPlays(name, number):
            return f"{name} now plays version {number}."
        case progress.AllSettled(names):
            return f"All {names} names are settled. There is nothing to play until a new version comes."
        case progress.TooFewNames(names, seats):
            return f"Too few names to play: a table needs {seats} with a bot, and the ladder has {names}."
        case progress.LadderStillOpen(closes):
            return f"Warning: the ladder takes uploads until {closes.isoformat(sep=' ')}; later ones miss this final."
        case progress.AbandonedLeftOut(names):
            return f"Left out of the final, since their people have moved to other teams: {', '.join(names)}"
        case progress.CutTooClose(inside, outside):
            return (
                f"Warning: the cut is too close to call. In, but not surely better: {', '.join(inside)}. "
                f"Out, but not surely worse: {', '.join(outside)}. A larger --top takes them in."
            )
        case progress.CheckingAgain(changed):
            return f"Checking the finalists again, since the final differs in its {' and '.join(changed)}"
        case progress.AwaitingRemoteBots():
            return _invitation(event)
        case progress.RemoteBotMoved(bot, present, missing):
            what_happened = "has connected" if present else "is away"
            who_is_missing = f"Waiting for: {', '.join(missing)}" if missing else "Everyone is here."
            return f"{bot} {what_happened}. {who_is_missing}"
        case progress.Connected(address):
            return f"Connected to {address}."
        case progress.Redialling(address, tls, patience_s):
            advice = "" if tls else " (if it uses TLS, give --ca or --tls)"
            return f"No referee answers at {address}{advice}; trying for {duration(patience_s)}."
        case progress.Restarting(detail):
            return f"Restarting the bot: it {detail}."
        case progress.TableBotFailed(table, bot, detail, output):
            return f"At table {table}, {bot} failed: {detail}.\n{output}".rstrip()
        case progress.TableMatchNotSaved(table, reason):
            return f"The match of table {table} is not saved: {reason}. Arena keeps trying until it is stopped."
        case progress.TableMatchSavedLate(table):
            return f"The match of table {table} is saved now."
        case progress.Serving(host, port, root_path):
            host_in_url = f"[{host}]" if ":" in host else host
            return f"Serving on http://{host_in_url}:{port}{root_path}/ (Ctrl-C stops it)"
    raise TypeError(f"there are no words for {event!r}")


def goal_in_words(status: progress.GoalStatus) -> str:
    match status:
        case progress.TimeLeft(seconds):
            whole_seconds = round(seconds)
            return f"{duration(whole_seconds)} of the time left" if whole_seconds > 0 else "finishing the round"
        case progress.EffectSoFar(series, effect, (low, high)):
            return f"effect {effect:+z.2f} ({low:+z.2f} to {high:+z.2f})" if series else "no whole series yet"
        case progress.OnTrial():
            return "a trial"
        case progress.Settling(unsettled, names):
            return f"{unsettled} of {count(names, 'name')} need more tables"


def shares_in_words(shares: Sequence[progress.TimeShare]) -> str:
    return ", ".join(f"{each.bot} {each.share:.0%} ({duration(each.decision_s)} a move)" for each in shares)


def _invitation(event: progress.AwaitingRemoteBots) -> str:
    listens_everywhere = event.host in ("0.0.0.0", "[::]")
    host_to_dial = socket.gethostname() if listens_everywhere else event.host
    to_send = "their token file"
    security_flags = []
    if event.certificate:
        to_send += " and the certificate"
        security_flags = ["--ca", event.certificate]
    elif not is_loopback(event.host):
        security_flags = ["--insecure"]
    lines = [f"Listening on {event.host}:{event.port}. With remote bots, deals are fresh. Send each author {to_send}:"]
    for name, token_file in event.token_files.items():
        flags = ["--address", f"{host_to_dial}:{event.port}", "--token-file", str(token_file), *security_flags]
        lines.append(f"  {name}: arena bot run BOT {SYSTEM.join_command(flags)}")
    if event.token_files:
        missing = ", ".join(event.token_files)
        lines.append(f"Waiting for: {missing}. A bot that is away for {duration(event.absence_s)} is withdrawn.")
    return "\n".join(lines)
