package report

import (
	"github.com/roadrunner/roadrunner/internal/gate"
	"github.com/roadrunner/roadrunner/report/internal/figures"
)

// DrawHistory makes the page of a history.
func DrawHistory(h *gate.History) (*Report, error) {
	pictures, err := render(figures.History(h))
	if err != nil {
		return nil, err
	}
	html, err := fill("history.html", struct {
		*gate.History
		Tables   []pageTable
		Pictures []picture
	}{h, pageTables(h.Sheets()), pictures})
	return &Report{html, pictures}, err
}
