import unittest

from shop import shipping


class ShippingTest(unittest.TestCase):
    def test_a_small_order_pays(self):
        self.assertEqual(shipping(100), 499)
