import json
import sys

import shop

for line in sys.stdin:
    print(json.dumps(shop.express_shipping(json.loads(line))))
