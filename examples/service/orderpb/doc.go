// Package orderpb is the schema of the service's records.
package orderpb

//go:generate protoc --go_out=paths=source_relative:. order.proto
