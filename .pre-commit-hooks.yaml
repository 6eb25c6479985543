# For https://pre-commit.com. Both hooks run the ptxkit that is on the path.
- id: ptxkit-check
  name: ptxkit check
  description: Reject PTX that ptxas would reject, and warn about bugs that it lets through.
  entry: ptxkit check
  language: system
  files: \.(ptx|cu|cuh)$
  require_serial: true
  verbose: true # without it a hook that passes shows no warnings
- id: ptxkit-fmt
  name: ptxkit fmt
  description: Lay PTX out in the canonical way.
  entry: ptxkit fmt -w
  language: system
  files: \.ptx$
  require_serial: true
