"""What every layer shares: errors, input checks, arrays for kernels, threads and progress."""
