package description

import "math"

// The kernels here multiply by a matrix that all lanes share. Its table holds the first
// eight rows, column by column, then the next eight, and so on. Zeros fill up both the rows
// and the columns to a multiple of eight. Eight sums at once hide the latency of each.

// wholeEights rounds n up to a multiple of eight.
func wholeEights(n int) int { return (n + 7) / 8 * 8 }

// AddColumns sets dst to base plus each column times its x, in order.
func AddColumns(dst, base, x []Lane, table []float64) {
	rows, columns := len(dst), wholeEights(len(x))
	need(base, rows)
	need(table, wholeEights(rows)*columns)
	whole := rows / 8 * 8
	for block := range rows / 8 {
		first := 8 * block
		from, to, tile := base[first:], dst[first:], table[first*columns:]
		a, b, c, d, e, f, g, h := from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]
		for j, factor := range x {
			a, b, c, d = addFour(a, b, c, d, factor, tile[8*j:], 0, 1)
			e, f, g, h = addFour(e, f, g, h, factor, tile[8*j:], 4, 1)
		}
		to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = a, b, c, d, e, f, g, h
	}
	for i := whole; i < rows; i++ {
		sum, row := base[i], table[whole*columns+i-whole:]
		for j, factor := range x {
			sum = math.FMA(row[8*j], factor, sum)
		}
		dst[i] = sum
	}
}

// DotColumns adds to each sum the products of x and its column, in order. The zero columns have sums too.
func DotColumns(sums, x []Lane, table []float64) {
	rows, columns := len(x), len(sums)/8*8
	need(sums, wholeEights(len(sums)))
	need(table, wholeEights(rows)*columns)
	for group := range columns / 8 {
		s := sums[8*group:]
		a, b, c, d, e, f, g, h := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
		for block := range wholeEights(rows) / 8 {
			first := 8 * block
			tile, size := table[first*columns+64*group:], 8
			if rows-first < 8 {
				size = rows - first
			}
			for i, factor := range x[first:][:size] {
				a, b, c, d = addFour(a, b, c, d, factor, tile[i:], 0, 8)
				e, f, g, h = addFour(e, f, g, h, factor, tile[i:], 32, 8)
			}
		}
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = a, b, c, d, e, f, g, h
	}
}

// addFour adds to four sums the products of factor and four entries, which lie so far apart from first on.
func addFour(a, b, c, d, factor float64, entries []float64, first, apart int) (float64, float64, float64, float64) {
	return math.FMA(entries[first], factor, a), math.FMA(entries[first+apart], factor, b),
		math.FMA(entries[first+2*apart], factor, c), math.FMA(entries[first+3*apart], factor, d)
}
