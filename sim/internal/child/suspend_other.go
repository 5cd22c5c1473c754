//go:build !linux

package child

import "errors"

// CanSuspend reports whether a terminal can make writes block at once. Here a
// stopped one would go on taking them, and so fake a loss.
const CanSuspend = false

func (*stream) suspend(bool) error { return errors.ErrUnsupported }
