// Package offsetlab crashes Kafka consumers at every step and says which records they lose or repeat, and why.
//
// The library starts at package [github.com/offsetlab/offsetlab/sim], and the built-in scenarios and consumers are in
// [github.com/offsetlab/offsetlab/scenarios]. This package only holds the module's source, for the workshop.
package offsetlab
