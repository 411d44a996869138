package main

// alone returns code for a block of one lane. That takes a branch or leaves it, so it
// needs no masks, and its rows are adjacent, so their offsets are constants.
func alone(code []*instr) []*instr {
	return coalesce(rewrite(code, func(in *instr) []*instr {
		if in.op == opWhere {
			in.op = opIfSome
		}
		if in.op == opArgument && in.param.perLane() {
			// With no lane to find, the address is the argument itself, as a table's is.
			in.param = &param{in.param.name, table}
		}
		args := in.args
		in.args = nil
		for _, v := range args {
			if v.rows > 0 {
				v = intConstant(8 * v.rows)
			}
			in.args = append(in.args, v)
		}
		if in.op == opMul && fold(opMul, in.args[0], in.args[1]) != nil {
			in.op, in.args = opMove, []*value{fold(opMul, in.args[0], in.args[1])}
		}
		return []*instr{in}
	}))
}
