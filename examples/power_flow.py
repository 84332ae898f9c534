"""pandapower's Newton-Raphson power flow, on a model of the European grid.

The one changed line gives its Newton step ``treadle.spsolve``.
"""

import numpy as np
import pandapower
import pandapower.networks
import treadle
from numpy.typing import NDArray
from pandapower.pypower import newtonpf


def voltages(net: pandapower.pandapowerNet) -> NDArray[np.float64]:
    pandapower.runpp(net, init="flat", numba=False, lightsim2grid=False)
    return np.array(net.res_bus.vm_pu)


if __name__ == "__main__":
    net = pandapower.networks.case2869pegase()
    by_scipy = voltages(net)

    newtonpf.spsolve = treadle.spsolve

    found = voltages(net)
    print(f"{len(found):,} buses, at {found.min():.3f} to {found.max():.3f} of their rated voltage")
    np.testing.assert_allclose(found, by_scipy, atol=1e-9)
