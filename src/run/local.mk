libcore_la_SOURCES += \
	src/run/device.c src/run/device.h \
	src/run/launch.c \
	src/run/machine/cluster.c \
	src/run/machine/execute.c \
	src/run/machine/finding.c src/run/machine/finding.h \
	src/run/machine/finding_record.h \
	src/run/machine/frame.c \
	src/run/machine/hang.c \
	src/run/machine/hint.h \
	src/run/machine/locate.c src/run/machine/locate.h \
	src/run/machine/machine.h \
	src/run/machine/masks.h \
	src/run/machine/meet.c \
	src/run/machine/reach.c src/run/machine/reach.h \
	src/run/machine/registers.c src/run/machine/registers.h \
	src/run/machine/report.c \
	src/run/machine/shape.c \
	src/run/machine/spin.c \
	src/run/machine/strand.c \
	src/run/machine/stray.c \
	src/run/machine/stripe.h \
	src/run/machine/threads_text.c \
	src/run/machine/worker.c src/run/machine/worker.h \
	src/run/observe/clock.c src/run/observe/clock.h \
	src/run/observe/conflict.c \
	src/run/observe/history.c src/run/observe/history.h \
	src/run/observe/observe.h \
	src/run/observe/order.c src/run/observe/order.h \
	src/run/observe/peers.c \
	src/run/observe/propagate.c \
	src/run/observe/race.c \
	src/run/observe/release.c \
	src/run/observe/unset.c src/run/observe/unset.h \
	src/run/observe/visit.h \
	src/run/pages.c src/run/pages.h \
	src/run/program/addresses.h \
	src/run/program/deciding.c \
	src/run/program/kernel.c \
	src/run/program/link.c \
	src/run/program/load.c \
	src/run/program/locals.c \
	src/run/program/lower.c src/run/program/lower.h \
	src/run/program/order.c \
	src/run/program/program.h \
	src/run/program/slots.c \
	src/run/program/step.h \
	src/run/program/terms.c \
	src/run/program/uniform_simt.c src/run/program/uniform_simt.h \
	src/run/program/variable.c \
	src/run/run.h \
	src/run/steps/access.c \
	src/run/steps/atomic.c \
	src/run/steps/barrier.c src/run/steps/barrier.h \
	src/run/steps/behaviours.c src/run/steps/behaviours.h \
	src/run/steps/builtin.c \
	src/run/steps/call.c src/run/steps/call.h \
	src/run/steps/cluster_barrier.c \
	src/run/steps/control.c \
	src/run/steps/copy.c \
	src/run/steps/mbarrier.c src/run/steps/mbarrier.h \
	src/run/steps/mbarrier_state.h \
	src/run/steps/phase.c \
	src/run/steps/print.c \
	src/run/steps/remote.c \
	src/run/steps/space.c \
	src/run/steps/stack.c \
	src/run/steps/transfer.c src/run/steps/transfer.h \
	src/run/steps/values.c src/run/steps/values.h \
	src/run/steps/warp.c src/run/steps/warp.h
