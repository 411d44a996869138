// Package setting holds the plain values that settings are made of, and the
// registry of kinds. It knows no YAML: package config fills these values from a file.
//
// The settings of a target, sampler or stage are a struct whose zero or
// constructed value gives the defaults. Its tags say how a file spells them:
//
//	json:"burn_in"       the key, in a file and in a serialised task
//	help:"..."           one sentence for the settings reference
//	required:"true"      the key must be given
//	min:"0" max:"1"      inclusive limits of a number, or of a list's length
//	oneof:"a b"          the words that a string may be
//
// The fields of an embedded struct count as the outer struct's own.
package setting
