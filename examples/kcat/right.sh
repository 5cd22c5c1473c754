#!/bin/sh
# kcat cannot commit after it prints. It is at-least-once only if it stores no
# offset, and so prints the whole topic again at each start.
# -X enable.auto.commit=false is no help: kcat takes it for a topic's setting.
exec kcat -u -b "$OFFSETLAB_BROKERS" -X auto.offset.reset=earliest -X enable.auto.offset.store=false \
  -G "$OFFSETLAB_GROUP" "$OFFSETLAB_TOPIC"
