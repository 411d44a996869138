package samplers

var (
kGD = 0.6
kPD=20.0
kK4 = 0.3
kK5=0.6
kLocalG = 1.0
kCD = 0.02
kCMin = 3.0
	kSpread = 12.0
	kRecoil = 0.25
	kE0     = 0.04
	kE1     = 30.0
	kH      = 1.5
	kP0     = 0.02
	kP1 = 0.75
	kPP     = 6.0
	kPW     = 0.25
	kGoal   = 0.4
	kGrow = 3.0
	kGap    = 1024.0
	kMem    = 2048.0
	kClip   = 0.75
	kK0     = 250.0
	kK1     = 0.4
	kK2     = 2.0
	kK3 = 0.1
	kPrior  = 10.0
	kPriorD = 10.0
	kK      = 4.0
	kRounds = 1.0
	kFloor  = 0.05
	kWide   = 1.5
	kLast   = 2.0
)
