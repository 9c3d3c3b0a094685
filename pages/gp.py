from dashboard.views.gp.view import VIEW
from dashboard.views.method_page import method_page

method_page("gp", VIEW)
