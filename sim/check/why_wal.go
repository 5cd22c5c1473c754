package check

import "github.com/offsetlab/offsetlab/sim/history"

// leftWAL finds the last look that had the records in the WAL, and the next.
func (l *loss) leftWAL() (there, gone int) {
	there = l.ask(lastRetain)
	if there == none {
		return none, none
	}
	return there, l.looks.first(there, l.never)
}

func (l *loss) walDamaged() (story, bool) {
	there, gone := l.leftWAL()
	if gone == none || there < l.abandon && l.abandon < gone {
		return story{}, false
	}
	damage := l.damageBefore(gone)
	if damage == none {
		damage = l.damages.last(there, gone)
	}
	// No look ever found them: their block was corrupted before it was reported,
	// or the log that lists it ends at an earlier corruption.
	if damage == none && l.event(there).Kind == history.Retain {
		damage = l.corruptions.last(none, there)
	}
	if damage == none || l.event(damage).Name == "expire-offsets" {
		return story{}, false
	}
	return story{WALDamaged, damage, []int{damage, there, gone, l.passEvent()}, func(v voice) string {
		return v.theyWere + " in the WAL, but after " + l.damaged(damage) + " a restart could not recover " + v.them + l.sealed()
	}}, true
}

// walUnread is for records that reached a WAL, to no avail.
func (l *loss) walUnread() (story, bool) {
	there, gone := l.leftWAL()
	written := l.ask(lastWALBlock)
	if written == none {
		written = there
	}
	if written == none || written < l.fetch {
		return story{}, false
	}
	exit := l.exitsOf[history.Driver].first(written, l.never)
	restart := l.noCheckpoints.first(written, l.never)
	if restart != none {
		exit = l.exitsOf[history.Driver].last(written, restart)
	}
	if gone != none && gone < exit {
		exit = none
	}
	events := []int{exit, written, restart, l.passEvent(), l.jumpEvent()}
	switch {
	case exit != none && restart != none && l.checkpoints.first(none, restart) == none:
		return story{WALBeforeCheckpoint, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL, but " + l.exited(exit) + ", before the first checkpoint, so the restart did not read it" + l.sealed()
		}}, true
	case exit != none && restart != none:
		return story{WALNoCheckpoint, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL, but " + l.exited(exit) + " and the restart found no checkpoint, so it did not read the WAL" + l.sealed()
		}}, true
	case gone != none:
		return story{WALDiscarded, gone, []int{gone, there, l.passEvent()}, func(v voice) string {
			return v.theyWere + " in the WAL and had not been output, but by " + l.at(gone) + " a restart would no longer recover " + v.them + l.sealed()
		}}, true
	case exit != none && l.looks.first(exit, l.never) != none: // only a WAL that restarts read is looked at
		return story{WALNotDurable, exit, events, func(v voice) string {
			return v.theyWere + " written to the WAL, but " + l.exited(exit) + " and a restart could not find " + v.them + " there" + l.sealed()
		}}, true
	case exit != none && !l.everRetained:
		return story{WALNeverRead, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL when " + l.exited(exit) + ", but no restart reads it" + l.sealed()
		}}, true
	}
	return story{}, false
}
