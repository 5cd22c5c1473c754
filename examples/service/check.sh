#!/bin/sh
# Usage: check.sh BINARY [FLAG...]
# Checks the service in a throwaway database on the PostgreSQL server that PGHOST,
# PGPORT, PGUSER and PGPASSWORD name. Each trial gets a schema, so they run side by side.
set -eu
binary=$1
shift
SERVICE=$(dirname "$0")
PGHOST=${PGHOST:-127.0.0.1}
PGDATABASE=offsetlab_check_$$
export SERVICE PGHOST PGDATABASE
createdb
trap 'dropdb --force "$PGDATABASE"' EXIT
trap 'exit 130' INT TERM

# shellcheck disable=SC2016 # the hook's own shell expands $SERVICE
offsetlab check --promise exactly-once \
  --topic orders.placed --group order-store --id uuid --records "$SERVICE/orders.jsonl" \
  --config "$SERVICE/config.yaml" --sink-proxy "db=$PGHOST:${PGPORT:-5432}" \
  --setup 'psql -X -v ON_ERROR_STOP=1 -c "CREATE SCHEMA trial{trial}; SET search_path = trial{trial}" -f "$SERVICE/schema.sql"' \
  --read-back 'psql -XAtc "SELECT id FROM trial{trial}.orders"' \
  "$@" -- "$binary" -config '{config}'
