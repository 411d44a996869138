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
			column := tile[8*j:]
			a = math.FMA(column[0], factor, a)
			b = math.FMA(column[1], factor, b)
			c = math.FMA(column[2], factor, c)
			d = math.FMA(column[3], factor, d)
			e = math.FMA(column[4], factor, e)
			f = math.FMA(column[5], factor, f)
			g = math.FMA(column[6], factor, g)
			h = math.FMA(column[7], factor, h)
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
				row := tile[i:]
				a = math.FMA(row[0], factor, a)
				b = math.FMA(row[8], factor, b)
				c = math.FMA(row[16], factor, c)
				d = math.FMA(row[24], factor, d)
				e = math.FMA(row[32], factor, e)
				f = math.FMA(row[40], factor, f)
				g = math.FMA(row[48], factor, g)
				h = math.FMA(row[56], factor, h)
			}
		}
		s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = a, b, c, d, e, f, g, h
	}
}
