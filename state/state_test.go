package state

import (
	"math"
	"reflect"
	"testing"
)

type everything struct {
	count   int
	number  float64
	flag    bool
	text    string
	array   []float64
	growing []float64
	items   []everything
}

func (e *everything) Code(c *Coder) {
	c.Ints(&e.count)
	c.Floats(&e.number)
	c.Bools(&e.flag)
	c.Text(&e.text)
	c.Array(e.array)
	c.Slices(&e.growing)
	List(c, &e.items, (*everything).Code)
}

func TestAValueComesBackAndAnArrayKeepsItsMemory(t *testing.T) {
	saved := everything{-3, math.Inf(1), true, "north", []float64{1, 2}, []float64{3, 4, 5}, []everything{{text: "é", growing: []float64{6}, items: []everything{}}, {}}}
	memory := make([]float64, 2)
	restored := everything{array: memory}
	if rest := Restore(append(Append(nil, &saved), 7), &restored); !reflect.DeepEqual(saved, restored) || memory[1] != 2 || len(rest) != 1 {
		t.Errorf("got %+v, with %v left; want %+v", restored, rest, saved)
	}
}

func TestAnArrayOfAnotherLengthIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("two numbers were restored into room for three")
		}
	}()
	Restore(Append(nil, &everything{array: make([]float64, 2)}), &everything{array: make([]float64, 3)})
}
