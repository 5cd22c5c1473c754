#!/bin/sh
# WRONG: a message's offset is stored before it is printed. While the reader of
# the pipe is slow, the timer commits a message that is still in kcat's hands.
exec kcat -u -b "$OFFSETLAB_BROKERS" -X auto.offset.reset=earliest \
  -G "$OFFSETLAB_GROUP" "$OFFSETLAB_TOPIC"
