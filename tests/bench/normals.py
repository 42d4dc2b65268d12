"""normals.py PLY NEIGHBOURS RESULT: has Open3D estimate a cloud's normals, and adds a line to RESULT
with the seconds that this took, reading the file aside."""
import sys
import time

import open3d

cloud = open3d.io.read_point_cloud(sys.argv[1])
start = time.perf_counter()
cloud.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(int(sys.argv[2])))
with open(sys.argv[3], "a") as result:
    print(time.perf_counter() - start, file=result)
