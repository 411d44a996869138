// Package integration tests the project as a whole: its layout, and, behind
// the build tag "integration", the built program beside other programs.
package integration
