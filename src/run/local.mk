libcore_la_SOURCES += \
	src/run/device.h \
	src/run/machine/finding.h \
	src/run/machine/machine.h \
	src/run/machine/reach.h \
	src/run/machine/registers.h \
	src/run/observe/clock.h \
	src/run/observe/observe.h \
	src/run/program/addresses.h \
	src/run/program/program.h \
	src/run/program/step.h \
	src/run/run.h \
	src/run/steps/behaviours.h \
	src/run/steps/mbarrier.h
