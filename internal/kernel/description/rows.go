package description

import "math"

// Spread gives every lane the same column.
func Spread(dst []Lane, column []float64) {
	need(column, len(dst))
	inFours(len(dst), func(first, i int) { dst[first:][i] = column[first:][i] })
}

// inFours calls each for the rows first+i below n. Four rows share the work of a round and of their addresses.
func inFours(n int, each func(first, i int)) {
	for round := range n / 4 {
		for i := range 4 {
			each(4*round, i)
		}
	}
	for first := n / 4 * 4; first < n; first++ {
		each(first, 0)
	}
}

// Tile puts x in every row of dst.
func Tile(dst []Lane, x Lane) {
	inFours(len(dst), func(first, i int) { dst[first:][i] = x })
}

// GatherRows sets dst[i] = x[rows[i]].
func GatherRows(dst, x []Lane, rows []int) {
	need(dst, len(rows))
	inFours(len(rows), func(first, i int) { dst[first:][i] = x[rows[first:][i]] })
}

// ScatterRows adds each x[i] to sums[rows[i]], in order. There must be a row.
func ScatterRows(sums, x []Lane, rows []int) {
	need(x, len(rows))
	// A run of equal rows keeps its sum in a register.
	present := rows[0]
	sum := sums[present]
	for i, row := range rows {
		if row != present {
			sums[present] = sum
			present, sum = row, sums[row]
		}
		sum += x[i]
	}
	sums[present] = sum
}

// AddOuter sets dst[i] = base[i] + column[i]·x.
func AddOuter(dst, base []Lane, column []float64, x Lane) {
	need(base, len(dst))
	need(column, len(dst))
	inFours(len(dst), func(first, i int) { dst[first:][i] = math.FMA(column[first:][i], x, base[first:][i]) })
}

// AddProducts adds the products of the rows of x and y to sum, in order.
func AddProducts(sum *Lane, x, y []Lane) {
	need(y, len(x))
	total := *sum
	for i := range x {
		total = math.FMA(x[i], y[i], total)
	}
	*sum = total
}

// AddRows sets dst to the sum of the rows of x, in order.
func AddRows(dst *Lane, x []Lane) {
	total := 0.0
	for _, row := range x {
		total += row
	}
	*dst = total
}

// MaxRows raises top to the largest row of x, or to NaN if there is one.
func MaxRows(top *Lane, x []Lane) {
	highest := *top
	for _, row := range x {
		highest = maximum(highest, row)
	}
	*top = highest
}

// Recur sets dst[t] = x[t] + factor[t]·dst[t-1]. It takes the row before the
// first from last, and leaves its own last row there.
func Recur(dst, x, factor []Lane, last *Lane) {
	need(x, len(dst))
	need(factor, len(dst))
	y := *last
	for t := range dst {
		y = math.FMA(factor[t], y, x[t])
		dst[t] = y
	}
	*last = y
}

// SumOfSquares sets dst = Σ vₖ(headₖ + Σ sₖⱼxⱼ)² + Σ wᵢ(xᵢ + Σ rᵢⱼxⱼ)², the last sum over j > i.
// Row k of the table holds vₖ and then its sₖⱼ, and row i of the triangle wᵢ and then its rᵢⱼ.
func SumOfSquares(dst *Lane, heads, x, triangle, scratch []Lane, table []float64) {
	need(table, len(heads)*(len(x)+1))
	need(triangle, len(x)*(len(x)+1)/2)
	need(scratch, len(x))
	oftenSmall(len(x))
	total, first := 0.0, 0
	for i := range x {
		total = addSquare(total, x[i], triangle[first:], x[i+1:])
		first += len(x) - i
	}
	for j := range x { //nolint:staticcheck // A short x then stays in registers.
		scratch[j] = x[j]
	}
	grouped, start := 0.0, 0
	for _, head := range heads {
		grouped = addSquare(grouped, head, table[start:], scratch)
		start += len(x) + 1
	}
	*dst = grouped + total
}

// addSquare adds row₀(head + Σ rowⱼ₊₁xⱼ)² to total.
func addSquare(total, head float64, row, x []float64) float64 {
	r := residual(head, row, x)
	return math.FMA(row[0]*r, r, total)
}

func residual(head float64, row, x []float64) float64 {
	for j := range x {
		head = math.FMA(row[j+1], x[j], head)
	}
	return head
}
